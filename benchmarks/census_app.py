"""The real dashboard with one more route, from which `benchmarks.load` learns what the server holds in memory."""

import gc

import streamlit as st
from onnxruntime import InferenceSession
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from app import dashboard
from core.memo import Memo


def census(request: Request) -> JSONResponse:
    alive = gc.get_objects()
    models = sum(type(thing) is InferenceSession for thing in alive)
    return JSONResponse({"models": models, "memo": sum(len(thing) for thing in alive if type(thing) is Memo)})


app = st.App(dashboard, routes=[Route("/census", census)])
