import threading

from server.servers import wait_for

from dragoman.errors import InputError
from dragoman.server.jobs import Jobs


def test_a_projects_jobs_run_in_order_and_outlive_a_failure():
    jobs, go_on = Jobs(), threading.Event()

    def slow(progress):
        progress("Aligning", 1, 4)
        assert go_on.wait(60)
        raise InputError("The file is empty.")

    first = jobs.start("a", "import", slow)
    wait_for(lambda: first.stage, "progress")
    second = jobs.start("a", "retrain", lambda progress: 2, join=True)
    assert jobs.start("a", "retrain", lambda progress: 3, join=True) is second
    elsewhere = jobs.start("b", "retrain", lambda progress: 4)
    wait_for(lambda: elsewhere.finished, "another project's job")
    assert (first.state, first.done, first.total, second.state) == ("running", 1, 4, "waiting")

    go_on.set()
    wait_for(lambda: second.finished, "the second job")
    assert [(job.state, job.error, job.result) for job in jobs.of("a")] == [
        ("failed", "The file is empty.", None),
        ("done", None, 2),
    ]
