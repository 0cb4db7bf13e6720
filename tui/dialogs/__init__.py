"""Dialogs put questions to the user. A command awaits each answer with `app.ask`."""
