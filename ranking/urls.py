from django.urls import include, path

urlpatterns = [path("", include(f"ranking.{part}.urls")) for part in ("desk", "sheets", "cuts", "registry")]
