"""This model gives every parcel the same weight."""

from sklearn.dummy import DummyRegressor

model = DummyRegressor().fit(parcels, weight)
