def test_an_unknown_address_of_the_api_is_explained_in_json(served):
    answer = served.get("/api/nothing")
    assert (answer.status, answer.json()) == (404, {"error": "There is nothing at this address."})
