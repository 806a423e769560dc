"""The report's sections on the network. They name no account."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from riftwatch.analysis.export.writers import write_file
from riftwatch_batch.network.algorithms import SIGNIFICANT
from riftwatch_batch.network.findings import NO_CORE
from riftwatch_batch.network.report.communities import communities_section
from riftwatch_batch.network.report.controversy import controversy_section
from riftwatch_batch.network.report.homophily import homophily_section
from riftwatch_batch.network.report.structure import TITLE, structure_section
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_batch.report import Figure, Section, Table, write_sections

_LIBRARIES = ("riftwatch", "numpy", "scipy", "igraph")


def network_sections(
    study: NetworkStudy, posts: Sequence[Table] = (), over_time: Callable[[], list[Figure]] = list
) -> list[Section]:
    """Build the sections. The controversy scores do not need the core, so another thread computes them."""
    with ThreadPoolExecutor(1) as beside:
        controversy = beside.submit(controversy_section, study)
        return [*_core_sections(study, posts, over_time()), controversy.result()]


def _core_sections(study: NetworkStudy, posts: Sequence[Table], over_time: Sequence[Figure]) -> list[Section]:
    if not len(study.core):
        return [Section(TITLE, too_little=NO_CORE)]
    if len(study.core) < SIGNIFICANT:
        reason = (
            f"The core of the mention network has only {len(study.core)} accounts. With fewer than "
            f"{SIGNIFICANT}, patterns of camps and sentiment may be due to chance."
        )
        return [Section(TITLE, parts=posts, too_little=reason)]
    return [structure_section(study, posts), communities_section(study, over_time), homophily_section(study)]


def write_study(study: NetworkStudy, source: str, folder: Path) -> Path:
    """Write communities.csv and index.html for `riftwatch network --out`, and return the page's path."""
    write_file(study.table().to_reader(), folder / "communities.csv")
    manifest = {"Edge list": source, "Seed": str(study.options.seed), "Draws": f"{study.options.draws:,}"}
    manifest |= {library: version(library) for library in _LIBRARIES}
    return write_sections(folder, "Network and communities", source, network_sections(study), manifest)
