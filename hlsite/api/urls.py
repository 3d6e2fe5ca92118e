from django.urls import path

from accounts import token_page
from hlsite.api import gate, reference

urlpatterns = [
    path("tokens/", token_page.index, name="tokens"),
    path("tokens/<uuid:token_id>/revoke/", token_page.revoke, name="revoke_token"),
    path("api/", reference.page, name="api_reference"),
    path("api/v1/openapi.json", reference.schema, name="api_schema"),
    path("api/v1/<path:rest>", gate.answer, name="api"),
]
