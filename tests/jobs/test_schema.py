import json

import jsonschema
import pytest
import yaml

from tests.command import PROJECT

_FILES = [*PROJECT.glob("scenarios/*.yaml"), *PROJECT.glob("fixtures/**/*.yaml")]
SHIPPED = sorted(path for path in _FILES if path.parent.name != "release")


@pytest.mark.parametrize("kind", ["scenario", "shelf", "build", "firmware"])
def test_the_shipped_schema_knows_the_same_keys_as_the_models(rig, kind):
    """If not, run `rig schema --write schemas`. Releases of pydantic differ in the rest."""

    def keys(schema):
        models = {"": schema, **schema["$defs"]}
        return {name: list(model.get("properties", ())) for name, model in models.items()}

    shipped = json.loads((PROJECT / "schemas" / f"{kind}.schema.json").read_text())
    assert keys(json.loads(rig("schema", kind).out)) == keys(shipped)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_each_shipped_file_points_at_a_schema_that_it_meets(path):
    text = path.read_text(encoding="utf-8")
    schema = path.parent / text.splitlines()[0].partition("$schema=")[2]
    validator = jsonschema.Draft202012Validator(json.loads(schema.read_text()))
    as_an_editor_has_it = json.loads(json.dumps(yaml.safe_load(text)))
    assert [error.message for error in validator.iter_errors(as_an_editor_has_it)] == []


@pytest.mark.parametrize("step", ["rol", {"roll": [1, 2, 3, 4, 7]}, {"expect": {"totl": 1}}])
def test_an_editor_would_mark_a_mistake(rig, step):
    validator = jsonschema.Draft202012Validator(json.loads(rig("schema").out))
    assert not validator.is_valid({"scenarios": [{"name": "n", "steps": [step]}]})
