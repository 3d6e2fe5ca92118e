from typing import Any

from django.db import migrations


def number_and_release(apps: Any, schema_editor: Any) -> None:
    """The latest model was live for every video. Each now serves the modes that it was trained on."""
    Release, Analysis = apps.get_model("ranking", "Release"), apps.get_model("library", "Analysis")
    for number, model in enumerate(apps.get_model("ranking", "ModelVersion").objects.order_by("created"), 1):
        modes = Analysis.objects.filter(video__in=model.videos.all()).values_list("mode", flat=True)
        model.number, model.modes = number, sorted(set(modes)) or ["broadcast"]
        model.save()
        for mode in model.modes:
            Release.objects.filter(pk=Release.objects.create(mode=mode, model=model).pk).update(
                created=model.created
            )


def end_sittings(apps: Any, schema_editor: Any) -> None:
    """Whoever has scored a video has had its ranking in sight, and keeps it."""
    Sitting = apps.get_model("ranking", "Sitting")
    pairs = apps.get_model("ranking", "Label").objects.order_by().values_list("user", "video").distinct()
    Sitting.objects.bulk_create(Sitting(user_id=user, video_id=video, done=True) for user, video in pairs)


class Migration(migrations.Migration):
    dependencies = [("ranking", "0004_labelling_and_versions")]

    operations = [migrations.RunPython(number_and_release), migrations.RunPython(end_sittings)]
