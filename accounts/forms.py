from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from accounts import guessing, names
from accounts.models import Role, User
from accounts.roles import SignedInRequest


class NameForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth_forms.UsernameField}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if name != self.instance.username and (cause := names.objection(name, self.instance)):
            raise forms.ValidationError(cause)
        return name


class JoinForm(NameForm, auth_forms.BaseUserCreationForm[User]):
    pass


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {"invalid_login": "The name or the password is wrong, or the account is deactivated."}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        return user.username if (user := names.user_named(name)) else name

    def clean(self) -> dict[str, Any]:
        with guessing.one_at_a_time:
            return super().clean()


class ChangePasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, request: SignedInRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request

    def clean_old_password(self) -> str:
        password: str = self.cleaned_data["old_password"]
        if not guessing.is_own_password(self.request, password):
            raise forms.ValidationError(guessing.WRONG)
        return password


class InviteForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)


class _YesOrNo(forms.TypedChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        choices = {"true": "Yes", "false": "No"}
        super().__init__(choices=choices, coerce=lambda text: text == "true", empty_value=None, **kwargs)


class PersonForm(forms.Form):
    """What is left out stays as it is."""

    role = forms.ChoiceField(choices=Role.choices, required=False)
    active = _YesOrNo(required=False)


class SignUpSwitchForm(forms.Form):
    open = _YesOrNo()
