import pytest

from support.served import ask


@pytest.fixture
def upload():
    """Sends a form with a file, as a browser does. Gives the page that it leads to."""

    def send(server, path, data, file_name="list", **fields):
        parts = [f'name="{name}"\r\n\r\n{value}'.encode() for name, value in fields.items()]
        parts.append(f'name="file"; filename="{file_name}"\r\n\r\n'.encode() + data)
        body = b"".join(b"--part\r\nContent-Disposition: form-data; " + each + b"\r\n" for each in parts)
        headers = server.key | {"Content-Type": "multipart/form-data; boundary=part"}
        answer = ask(server.url, path, headers, "POST", body + b"--part--\r\n")
        return server.get(answer.headers["Location"], server.key) if answer.status == 303 else answer

    return send
