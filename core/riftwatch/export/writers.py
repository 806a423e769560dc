"""Tables as CSV and Parquet, and networks as GEXF and GraphML."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from riftwatch.errors import RiftwatchError
from riftwatch.files import replacing

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_file(table: pa.RecordBatchReader, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        raise RiftwatchError(f"{path}: the name must end in one of {', '.join(_WRITERS)}")
    with replacing(path) as file:
        _WRITERS[suffix](table, file)


def write_csv(table: pa.RecordBatchReader, file: BinaryIO) -> None:
    file.write(",".join(table.schema.names).encode() + b"\n")
    for batch in table:
        cells = pa.record_batch([_cells(column) for column in batch.columns], names=batch.schema.names)
        text = pa.BufferOutputStream()
        pyarrow.csv.write_csv(cells, text, pyarrow.csv.WriteOptions(include_header=False))
        file.write(text.getvalue())


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_timestamp(column.type):
        spelled = pc.replace_substring(column.cast(pa.timestamp("us")).cast(pa.string()), ".000000", "")
        return pc.binary_join_element_wise(pc.binary_replace_slice(spelled, 10, 11, "T"), "Z", "")
    if pa.types.is_binary(column.type):
        column = pa.array([(raw or b"").decode(errors="replace") for raw in column.to_pylist()], pa.string())
    if pa.types.is_string(column.type):
        # A spreadsheet would run these as formulas; after an apostrophe they stay text.
        risky = pc.match_substring_regex(column, r"^(\s*[=+\-@]|[\t\r])")
        return pc.if_else(risky, pc.binary_join_element_wise("'", column, ""), column)
    return column


def _write_parquet(table: pa.RecordBatchReader, file: BinaryIO) -> None:
    with pq.ParquetWriter(file, table.schema, compression="zstd") as writer:
        for batch in table:
            writer.write_batch(batch)


def _write_graph(table: pa.RecordBatchReader, file: BinaryIO, graph_format: str) -> None:
    import networkx as nx  # slow to load, and only needed here

    if "source_side" not in table.schema.names:
        raise RiftwatchError("only a network can be written as GEXF or GraphML; use .csv or .parquet")
    graph = nx.DiGraph()
    for edge in table.read_all().to_pylist():
        source, target = (_for_xml(edge.pop(end)) for end in ("source", "target"))
        for account, side in ((source, edge.pop("source_side")), (target, edge.pop("target_side"))):
            graph.add_node(account, **({} if side is None else {"side": _for_xml(side)}))
        graph.add_edge(source, target, **edge)
    {"gexf": nx.write_gexf, "graphml": nx.write_graphml}[graph_format](graph, file)


def _for_xml(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)


_WRITERS: dict[str, Callable[[pa.RecordBatchReader, BinaryIO], None]] = {
    ".csv": write_csv,
    ".parquet": _write_parquet,
    ".gexf": partial(_write_graph, graph_format="gexf"),
    ".graphml": partial(_write_graph, graph_format="graphml"),
}
