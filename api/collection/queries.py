from api.access import COLLECTORS, calling_collector_id
from api.collection.types import Collector
from api.planner import Rows, Scope
from api.roots import query


@query(Collector, "The calling collector: a check of its token.", allow=COLLECTORS)
def collector(q: Scope) -> Rows:
    return Rows([f"{q.row}.id = {calling_collector_id(q)}"], is_visible=True)
