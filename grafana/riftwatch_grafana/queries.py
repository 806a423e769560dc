"""Queries of the two data sources: Prometheus for the present, the monitor's API for history."""

from dataclasses import dataclass, field

from grafana_foundation_sdk.builders import prometheus
from grafana_foundation_sdk.cog.builder import Builder
from grafana_foundation_sdk.cog.variants import Dataquery
from grafana_foundation_sdk.models.common import DataSourceRef

PROMETHEUS = DataSourceRef(type_val="prometheus", uid="riftwatch-prometheus")
MONITOR = DataSourceRef(type_val="yesoreyeram-infinity-datasource", uid="riftwatch-monitor")

Column = dict[str, str]


def promql(expression: str, legend: str) -> prometheus.Dataquery:
    ref_id = "".join(filter(str.isalnum, legend))  # it must differ between the queries of a panel
    return prometheus.Dataquery().datasource(PROMETHEUS).expr(expression).legend_format(legend).ref_id(ref_id)


def column(selector: str, title: str = "", kind: str = "number") -> Column:
    return {"selector": selector, "text": title or selector, "type": kind}


def text(selector: str, title: str = "") -> Column:
    return column(selector, title, "string")


def time(selector: str, title: str = "time") -> Column:
    return column(selector, title, "timestamp_epoch" if selector.endswith("_ms") else "timestamp")


@dataclass
class Api(Dataquery, Builder[Dataquery]):
    """A query of the Infinity plugin, which the SDK does not cover."""

    resource: str
    columns: list[Column]
    parameters: dict[str, str] = field(default_factory=dict)
    format: str = "timeseries"  # a series for each value of a text column

    def build(self) -> Dataquery:
        return self

    def to_json(self) -> dict[str, object]:
        parameters = [{"key": key, "value": value} for key, value in self.parameters.items()]
        return {
            "refId": self.resource,
            "datasource": MONITOR,
            "type": "json",
            "source": "url",
            "parser": "backend",
            "format": self.format,
            "url": f"/api/{self.resource}",
            "url_options": {"method": "GET", "params": parameters},
            "root_selector": "",
            "columns": self.columns,
        }
