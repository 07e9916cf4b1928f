import pytest

from .comparison import comparison


@pytest.mark.parametrize("seed, large, queries", [(1, False, 300), (2, True, 40)])
def test_generated_queries_give_postgresqls_answers(seed, large, queries):
    with comparison(seed, large) as servers:
        reports = [report for number in range(queries) for report in servers.check(number)]
        assert not reports, "\n\n".join(reports[:5])
        assert servers.tally["compared"] > 0.9 * queries
