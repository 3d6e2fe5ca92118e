from django import forms
from django.contrib.auth.forms import UserCreationForm

from accounts.models import Role, User


class JoinForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User


class InviteForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
