"""Questions put to the user. A command awaits each with `app.ask`."""
