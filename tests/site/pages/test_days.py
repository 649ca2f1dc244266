import re

from support.sites import Pages


def test_the_timeline_has_each_day_once_whatever_the_time_zones(project):
    moments = ["01T09:00:00+08:00", "02T01:00:00+08:00", "01T20:00:00-08:00", "02T09:00:00-08:00"]
    for number, moment in enumerate(moments):
        project.record(f"s-{number}", created_at=f"2026-03-{moment}")

    page = Pages(project)["sessions/"]
    assert re.findall(r"<h2>(.*?)</h2>", page.source) == ["2026-03-02", "2026-03-01"]
    assert re.findall(r"/sessions/s-(\d)/", page.source) == ["3", "1", "2", "0"]


def test_the_calendar_labels_months_up_to_the_latest_and_weekdays(project):
    project.record("s-1", created_at="2026-03-02T09:00:00Z")
    labels = re.findall(r"<text[^>]*>(.*?)</text>", Pages(project)[""].source)
    assert labels[-7:] == ["Jan", "Feb", "Mar", "Mon", "Wed", "Fri", "Sun"]
