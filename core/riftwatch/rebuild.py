"""New settings for an old store, from the posts in its log."""

from deltalake.transaction import AddAction

from riftwatch.ingest import Ingest
from riftwatch.posts import POSTS, Batch
from riftwatch.progress import Progress
from riftwatch.settings import Settings
from riftwatch.store import Store
from riftwatch.store.log import DataFile
from riftwatch.store.schema import POST, SETTINGS
from riftwatch.store.store import stage_settings
from riftwatch.threads import map_ahead


def rebuild(store: Store, settings: Settings, progress: Progress) -> None:
    """Score every post again. One commit swaps scores and settings, so a crash changes nothing."""
    snapshot, ingest = store.log.snapshot(), Ingest(store.log, settings.debate)
    old = snapshot.files(POST)

    def score_again(file: DataFile) -> list[AddAction]:
        return ingest.stage(Batch(store.log.read(file, POSTS.names)))

    new = stage_settings(store.log, settings)
    for done, files in enumerate(map_ahead(score_again, old), 1):
        new += files
        progress("Scoring again", done, len(old))
    store.log.commit(new, removed=old + snapshot.files(SETTINGS))
    store.settings = settings
