import pytest

from newsbeat.web.api._coverage import Coverage

from support.coverage import fill


@pytest.fixture
def served(serve, address, clock):
    served = serve(f'store = "{address}"' if isinstance(address, str) else "")
    served.site("daily", rules='tags = ["coast"]')
    served.site("herald", "https://example.com/")
    fill(served.store)
    clock.seconds = 4 * 86400
    return served


def test_queries_are_compared_and_failing_sites_are_named(served):
    answer = served.get("/api/coverage", q=["ferry", "(tram"], by="week", since="2026-03-04", author="").json()
    assert Coverage.model_validate(answer).model_dump(mode="json", exclude_unset=True) == answer
    assert [(it["key"], it["query"], it["matches"], it["total"], it["failing"]) for it in answer["items"]] == [
        ("2026-W10", "ferry", 2, 4, ["herald"]),
        ("2026-W10", "(tram", 1, 4, ["herald"]),
    ]
    assert answer["interruptions"] == [
        {"site": "herald", "cause": "failing", "since": "2026-03-06", "until": "2026-03-07"}
    ]
    assert "Read as: tram" in answer["notes"][0]
    assert served.get("/api/coverage", tag="coast").json()["total"] == 2


def test_a_wrong_request_is_refused_and_the_route_is_described(served):
    for wrong in ({"by": "year"}, {"limit": 1}, {"site": "nobody"}, {"q": list(range(21))}):
        assert served.get("/api/coverage", **wrong).status == 400
    described = served.get("/openapi.json").json()["paths"]["/api/coverage"]["get"]
    assert {each["name"] for each in described["parameters"]} >= {"q", "by", "tag", "since"}
