from django.contrib.admin import apps


class RecordsConfig(apps.AdminConfig):
    default = False
    default_site = "accounts.records.RecordsSite"
