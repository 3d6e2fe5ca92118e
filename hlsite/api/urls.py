from django.urls import path, re_path

from accounts import token_page
from hlsite.api import gate, reference

urlpatterns = [
    path("tokens/", token_page.index, name="tokens"),
    path("tokens/<uuid:token_id>/revoke/", token_page.revoke, name="revoke_token"),
    path("api/", reference.page, name="api_reference"),
    path("api/v1/openapi.json", reference.schema, name="api_schema"),
    re_path(r"^api/v1/(?P<rest>[\s\S]*)", gate.answer, name="api"),  # a line break too
]
