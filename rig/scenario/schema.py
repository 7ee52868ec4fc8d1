"""The JSON Schema of a scenario file, made from the models that check one."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from rig.game import built_in_game
from rig.scenario.scenario import WrittenFile, WrittenScenario
from rig.scenario.steps import Step, step_types
from rig.scenario.values import VARIABLE_SCHEMA

Schema = dict[str, Any]


def scenario_schema() -> Schema:
    scenario = built_in_game().scenario_model() or WrittenScenario
    models: tuple[type[BaseModel], ...] = (WrittenFile, scenario, *step_types().values())
    definitions = models_json_schema([(model, "validation") for model in models])[1]["$defs"]
    file: Schema = definitions.pop(WrittenFile.__name__)
    file["properties"]["scenarios"]["items"] = _reference(scenario.__name__)
    for definition in (it for it in definitions.values() if "properties" in it):
        properties = definition["properties"]
        if "steps" in properties:
            properties["steps"]["items"] = _reference("Step")
        definition["properties"] = {key: _or_variable(each) for key, each in properties.items()}
    definitions["Step"] = _step_schema(definitions)
    definitions["Variable"] = VARIABLE_SCHEMA
    return file | {"$defs": definitions}


def _step_schema(definitions: Schema) -> Schema:
    bare = [verb for verb, step in step_types().items() if _may_stand_alone(step)]
    verbs = {}
    for verb, step in step_types().items():
        definition = definitions[step.__name__]
        forms = [_reference(step.__name__), _reference("Variable")]
        if step.short_key:
            forms.append(definition["properties"][step.short_key])
        if verb in bare:
            forms.append({"type": "null"})
        verbs[verb] = {"description": definition["description"], "anyOf": forms}
    with_value = {
        "type": "object",
        "properties": verbs,
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    }
    return {"anyOf": [{"enum": bare}, with_value, _reference("Variable")]}


def _may_stand_alone(step: type[Step]) -> bool:
    try:
        step.model_validate({})
    except ValueError:
        return False
    return True


def _or_variable(schema: Schema) -> Schema:
    """None stands for a key left out, so it is no value that a file may give."""
    forms = schema.pop("anyOf", None)
    notes = {key: schema.pop(key) for key in ("description", "default") if key in schema}
    forms = [_with_variable_parts(form) for form in forms or [schema] if form != {"type": "null"}]
    notes = {key: note for key, note in notes.items() if note is not None}
    return notes | {"anyOf": [*forms, _reference("Variable")]}


def _with_variable_parts(schema: Schema) -> Schema:
    if schema.get("items", {}).get("type") == "integer":
        return schema | {"items": {"anyOf": [schema["items"], _reference("Variable")]}}
    return schema


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
