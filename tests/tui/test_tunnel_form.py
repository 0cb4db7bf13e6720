"""An SSH tunnel, set up in the connection form."""

from tests.support.screen import on_screen
from tests.support.ssh import PASSWORD, USER, SshServer


async def test_a_tunnel_is_entered_and_tried_without_saving_its_password(project, postgres, monkeypatch):
    monkeypatch.setenv("SSH_PASSWORD", PASSWORD)
    monkeypatch.setenv("PASSWORD", postgres.login["password"])
    with SshServer() as ssh:
        async with on_screen(project.root) as user:
            await user.press("ctrl+n")
            await user.answer("connection", "postgres", "db")
            await user.field("url", "postgresql://{user}@{host}:{port}/{database}".format(**postgres.settings))
            await user.field("password", "environment", "")
            await user.field("ssh", "127.0.0.1")
            await user.field("ssh", "port", str(ssh.port))
            await user.field("ssh", "user", USER)
            await user.field("ssh", "password", "environment", "")
            await user.field("ssh", "known_hosts", str(ssh.known_hosts))
            await user.press("t")
            await user.until(lambda: "connected to PostgreSQL" in user.text)
            await user.press("ctrl+s")
        assert ssh.forwarded
    assert project.open().settings.connections["db"]["ssh"]["password"] == "${env.SSH_PASSWORD}"
