import socket

from worklore.mkdocs_plugin import running
from worklore.repo.root import find_root


def test_serve_passes_over_a_port_in_use_unless_one_is_named(project, monkeypatch):
    asked = []
    monkeypatch.setenv("WORKLORE_ROOT", str(project.root))
    monkeypatch.setattr(running.serving, "serve", lambda _, dev_addr, **__: asked.append(dev_addr))
    root = find_root(project.root)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(running, "_PORTS", range(port, port + 20))
        running.serve(root, address=None, open_browser=False)
        running.serve(root, address=f"127.0.0.1:{port}", open_browser=False)
        project.write("../mkdocs.yml", "site_name: a\nplugins: [worklore]\ndev_addr: localhost:9\n")
        running.serve(root, address=None, open_browser=False)

    assert port < int(asked[0].removeprefix("127.0.0.1:")) < port + 20
    assert asked[1:] == [f"127.0.0.1:{port}", None]
