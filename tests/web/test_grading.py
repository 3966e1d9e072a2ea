def test_a_kind_is_graded_with_no_question(api):
    body = {"kind": "number", "reference": 2.5, "tolerance": "1%", "answer": "2 1/2"}
    assert api.post("/v1/grade", json=body).json()["verdict"] == "right"
    unreadable = api.post("/v1/grade", json=body | {"answer": "lots"}).json()
    assert unreadable["verdict"] == "ungraded"
    assert "lots" in unreadable["error"]
