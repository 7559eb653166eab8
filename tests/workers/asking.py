"""Requests in one line."""

from workers.flows import train as training
from workers.flows.predict import client
from workers.flows.predict.request import PredictRequest


def train(settings, model, detach=False, **asked):
    return training.train(settings, training.TrainRequest(model=model, **asked), detach=detach)


def predict(settings, model, **asked):
    return client.predict(settings, PredictRequest(model=model, **asked))
