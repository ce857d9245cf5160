"""How the tests start Chromium: the one on PATH, unable to reach anything but this machine."""

import shutil


def launch_options(*arguments, stand_ins=None):
    """`stand_ins` maps a host name to the loopback port that answers for it."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need chromium on PATH."
    rules = [f"MAP {host} 127.0.0.1:{port}" for host, port in (stand_ins or {}).items()]
    # The rules apply to numeric addresses too. A proxy would resolve names itself.
    rules += ["MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1"]
    return {
        "executable_path": program,
        "args": [
            f"--host-resolver-rules={', '.join(rules)}",
            "--no-proxy-server",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            *arguments,
        ],
    }
