"""A mail server on loopback that speaks just enough SMTP."""

import base64
import email
import email.policy
import socketserver
import threading


class MailServer(socketserver.ThreadingTCPServer):
    """`verdict` gives the reply to a message. With a `login`, a user and a password, it offers to check one."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.address = f"mailto://127.0.0.1:{self.server_address[1]}?from=watch@example.org&to=desk@example.org"
        self.mails, self.verdict = [], lambda mail: "250 Queued"
        self.login, self.logins = None, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Session(socketserver.StreamRequestHandler):
    def handle(self):
        self._reply("220 Ready")
        while (line := self.rfile.readline().strip()).upper() not in (b"QUIT", b""):
            self._reply(self._answer(line))
        self._reply("221 Bye")

    def _answer(self, line):
        if line.upper().startswith(b"EHLO") and self.server.login:
            return "250-Hello\r\n250 AUTH PLAIN"
        if line.upper().startswith(b"AUTH PLAIN"):
            self.server.logins.append(given := tuple(base64.b64decode(line.split()[2]).decode().split("\0")[1:]))
            return "235 Welcome" if given == self.server.login else "535 A private remark"
        return self._take_mail() if line.upper() == b"DATA" else "250 OK"

    def _take_mail(self):
        self._reply("354 Go on")
        lines = [line.removeprefix(b".") for line in iter(self.rfile.readline, b".\r\n")]
        mail = email.message_from_bytes(b"".join(lines), policy=email.policy.default)
        if (verdict := self.server.verdict(mail)).startswith("2"):
            self.server.mails.append(mail)
        return verdict

    def _reply(self, line):
        self.wfile.write(line.encode() + b"\r\n")
