"""schemathesis, against a real server. API_EXAMPLES=100 makes it search far.

`test_rules` tries every operation with no token.
"""

import os
from uuid import UUID

import schemathesis
from hypothesis import HealthCheck, Phase, given
from hypothesis import settings as searching
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import ignored_auth, negative_data_rejection

from hlsite.api.routes import described
from tests.served import served
from tests.web.api.world import World

EXAMPLES = int(os.environ.get("API_EXAMPLES", "2"))
_ACCEPTED = ["2xx", "3xx", 403, 404, 409, 413, 422]
"""What fits the schema may break a rule, such as that a span ends after it starts. It never gets 400."""

CONFIG = {
    "generation": {"with-security-parameters": False},
    "checks": {"positive_data_acceptance": {"expected-statuses": _ACCEPTED}},
    "operations": [
        {  # no schema can say what tus asks of Upload-Metadata
            "include-operation-id": "begin_upload",
            "checks": {"positive_data_acceptance": {"expected-statuses": [*_ACCEPTED, 400]}},
        }
    ],
}

schemathesis.serializer.alias("application/offset+octet-stream", "application/octet-stream")

_ENDING = ("remove_profile", "revoke_link", "drop_clip", "discard_upload", "delete_reel", "bin_video")


def _made_real(values, ids):
    """An id that is drawn at random names nothing, and would test no more than the 404."""
    for name, value in list(values.items()) if isinstance(values, dict) else ():
        if (real := ids.get(f"{name}_id") or ids.get(name)) and _is_like(value, real):
            values[name] = real if isinstance(real, int) else str(real)


def _is_like(value, real):
    if isinstance(real, int):
        return type(value) is int and 0 < value < 2**53
    try:
        return str(UUID(value)) == value
    except (ValueError, TypeError, AttributeError):
        return False


def test_every_operation_keeps_to_the_schema(tmp_path, settings):
    settings.PUBLIC_URL = "https://video.example.org"
    world = World(tmp_path)
    owner = world.programs["owner"]
    owner.user.role = "admin"
    owner.user.save()
    schema = schemathesis.openapi.from_dict(described(), config=schemathesis.Config.from_dict(CONFIG))
    every = [each.ok() for each in schema.get_all_operations()]
    every.sort(
        key=lambda each: (each.definition.raw["operationId"] in _ENDING, each.method.upper() == "DELETE")
    )
    every.sort(key=lambda each: each.definition.raw["operationId"] == "bin_video")
    failures = []

    def try_out(operation, mode, site):
        @searching(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def ask(case):
            for values in (case.path_parameters, case.body):
                _made_real(values, world.ids)
            if (
                case.path == "/api/v1/folders"
                and isinstance(case.body, dict)
                and isinstance(path := case.body.get("path"), str)
            ):
                case.body["path"] = path.replace("/", "_")  # so that no folder of this machine is read
            answer = case.call(site, headers=owner.headers, allow_redirects=False)
            # A value that breaks the schema may be lost in an address, as null or an empty list is.
            lost = any(not isinstance(each, str | int | float) for each in (case.query or {}).values())
            lost |= bool(operation.headers)  # and HTTP passes over a header that it does not know
            try:
                case.validate_response(
                    answer, excluded_checks=[ignored_auth, *[negative_data_rejection] * lost]
                )
            except schemathesis.errors.FailureGroup as group:
                failures.append(f"{operation.label}: {group} {group.exceptions}")

        ask()

    with served() as site:
        for operation in every:
            try_out(operation, GenerationMode.POSITIVE, site)
            if operation.body or operation.query:
                try_out(operation, GenerationMode.NEGATIVE, site)
    assert not failures, "\n".join(failures)
