import uuid
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def open_first_profiles(apps: Any, schema_editor: Any) -> None:
    """Each log becomes its user's first profile, which goes on re-ranking at the end of a round."""
    entries, profiles = (
        apps.get_model("feedback", "Entry").objects,
        apps.get_model("feedback", "Profile").objects,
    )
    # That setting held from the start, so it takes one of the first ids.
    entries.update(id=models.F("id") + (entries.aggregate(last=models.Max("id"))["last"] or 0))
    for entry_id, user_id in enumerate(set(entries.values_list("user", flat=True)), 1):
        profile = profiles.create(user_id=user_id)
        entries.filter(user=user_id).update(profile=profile)
        entries.create(
            id=entry_id,
            user_id=user_id,
            profile=profile,
            client_id=uuid.uuid4(),
            kind="settings",
            value={"rerank": "round"},
        )
    entries.filter(video__isnull=False).update(scope="match")


class Migration(migrations.Migration):
    dependencies = [
        ("feedback", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Profile",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4,
                        help_text="The client may make it.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(default="My taste", max_length=40)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "chosen",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="The one chosen last is in use."
                    ),
                ),
                (
                    "removed",
                    models.DateTimeField(help_text="Its log stays, so that it can be restored.", null=True),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="profiles",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={"ordering": ["created"]},
        ),
        migrations.AddField(
            model_name="entry",
            name="profile",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="feedback.profile",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="scope",
            field=models.CharField(
                choices=[("", "No session"), ("match", "Match"), ("library", "Library"), ("test", "Test")],
                default="",
                max_length=10,
            ),
        ),
        migrations.RunPython(open_first_profiles),
    ]
