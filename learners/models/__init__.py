"""The models. `learners.model` lists them, and says what each must offer."""
