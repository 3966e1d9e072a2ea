from tests.mcp.test_server import in_process, talk


def test_the_tool_grades_a_kind_and_names_a_missing_field():
    async def script(client, call):
        result = await call("grade", kind="expression", reference="x**2", answer="x²")
        assert (result["verdict"], result["read_as"]) == ("right", "x^{2}")
        assert "`reference` is missing" in await call("grade", kind="number", answer="2")

    talk(in_process(), script)
