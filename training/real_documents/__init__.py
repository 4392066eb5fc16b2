"""Real documents, model-labelled as their finished tables."""
