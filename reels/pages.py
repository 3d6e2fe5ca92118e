from django.http import HttpResponse
from django.shortcuts import render

from accounts.roles import SignedInRequest


def reels(request: SignedInRequest) -> HttpResponse:
    return render(request, "base.html")


new = reels
