"""The main job: files in, results out, in one process."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from riftwatch.archives import add_archives
from riftwatch.catch_up import catch_up
from riftwatch.debate import Debate
from riftwatch.labels import load_labels
from riftwatch.progress import Progress, unwatched
from riftwatch.reading import find_files, open_archive
from riftwatch.rebuild import rebuild
from riftwatch.results import Results
from riftwatch.seed_check import check_seeds, seedless_sides
from riftwatch.settings import Settings
from riftwatch.store import Store


def run(
    files: Sequence[str],
    debate: Debate,
    folder: Path,
    labels_file: Path | None = None,
    rebuilding: bool = False,
    progress: Progress = unwatched,
) -> tuple[Results, set[str]]:
    """Add files to a store, new or not, and bring its results up to date. Also returns notes for the user."""
    # All that can be refused early is, before the store is touched.
    archives = [open_archive(path, debate.input) for path in find_files(files)] if files else []
    settings = Settings.of(debate, load_labels(labels_file, debate) if labels_file else {})
    store = Store.open_or_create(folder, settings) if archives else Store.open(folder)
    with store.lock():
        if not labels_file and not rebuilding and store.settings.debate.sides.keys() == debate.sides.keys():
            settings = msgspec.structs.replace(settings, labels=store.settings.labels)
        if not rebuilding and not _failed_for_want_of_seeds(store):
            store.check_settings(settings)
        if store.settings != settings:
            rebuild(store, settings, progress)
        notes = add_archives(store, archives, debate.input, progress)
        results = catch_up(store, progress)
        check_seeds(store, results)
    return results, notes


def _failed_for_want_of_seeds(store: Store) -> bool:
    """Then the user was told to change the settings, and there are no results to protect."""
    manifest = store.derived.manifest()
    return manifest is not None and bool(seedless_sides(manifest.overview))
