from beadgrep_pg import replies
from beadgrep_pg.faces.http.app import create_app


def test_openapi_describes_every_reply_and_each_of_its_fields(database):
    app = create_app()
    app.state.runner.close()
    schemas = app.openapi()["components"]["schemas"]
    published = {name: schemas[name] for name in replies.__all__ if name in schemas}
    assert len(published) > 40
    for name, schema in published.items():
        assert schema["description"], name
        assert all(field["description"] for field in schema["properties"].values()), name
    inherited = schemas["Replaced"]["properties"]["total_docs"]
    assert inherited["description"] == "How many files match."
