import pytest

JOBS = """query ($status: JobStatus, $type: JobType, $after: String) {
  jobs(status: $status, type: $type, first: 3, after: $after) {
    totalCount nodes { handle } pageInfo { hasNextPage endCursor }
  }
}"""
FILL = """
INSERT INTO collector_jobs (source, priority, is_low_priority, handle, payload, status, finished_at)
SELECT CASE WHEN n % 3 = 0 THEN 'watcher_import' ELSE 'daily_scrape' END, n % 4, n % 5 = 0, n, '{}',
    CASE WHEN n > 20 THEN 'failed' ELSE 'queued' END,
    CASE WHEN n > 20 THEN now() - n * interval '1 second' END
FROM generate_series(1, 30) n"""


@pytest.mark.parametrize(
    ("wanted", "numbers"),
    [
        ({}, range(30, 0, -1)),
        ({"type": "WATCHER_IMPORT"}, range(30, 0, -3)),
        ({"status": "FAILED"}, range(21, 31)),
        ({"status": "QUEUED"}, sorted(range(1, 21), key=lambda n: (n % 5 == 0, -(n % 4)))),
    ],
)
def test_pages_of_jobs_keep_one_order_across_the_types(site, wanted, numbers):
    site.sql(FILL)
    seen, end = [], {"hasNextPage": True, "endCursor": None}
    while end["hasNextPage"]:
        page = site.admin(JOBS, after=end["endCursor"], **wanted)
        seen += [int(job["handle"]) for job in page["nodes"]]
        end = page["pageInfo"]
    assert (seen, page["totalCount"]) == (list(numbers), len(numbers))
