"""Two hosts on a wire of their own, in network namespaces that lead nowhere else."""

import subprocess

from support.servers import cannot_run, require

SERVER, VISITOR = "192.0.2.1", "192.0.2.2"


class Network:
    """`server` and `visitor` are put before a command to run it on that host."""

    def __init__(self):
        for program in ("unshare", "nsenter", "ip"):
            require(program)
        self._holders = []
        self.server = self._new_host("unshare", "--user", "--map-root-user", "--net")
        self.visitor = self._new_host(*self.server, "unshare", "--net")
        peer = ["peer", "name", "wire", "netns", str(self._holders[1].pid)]
        subprocess.run([*self.server, "ip", "link", "add", "wire", "type", "veth", *peer], check=True)
        for host, address in ((self.server, SERVER), (self.visitor, VISITOR)):
            steps = f"address add {address}/24 dev wire\nlink set wire up\nlink set lo up\n"
            subprocess.run([*host, "ip", "-batch", "-"], input=steps, text=True, check=True)

    def _new_host(self, *unshare):
        """It lasts as long as a process that waits for the end of its input."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self._holders.append(holder := subprocess.Popen([*unshare, "sh", "-c", "echo ready; exec cat"], **pipes))
        if (said := holder.stdout.readline()) != b"ready\n":
            self.close()
            cannot_run(f"this user cannot make a network namespace: {said.decode().strip()}")
        return ["nsenter", "--target", str(holder.pid), "--user", "--net", "--preserve-credentials"]

    def close(self):
        for holder in self._holders:
            holder.communicate()
