"""Sets up a SciToken issuer in the current folder, which holds its key, issuer.key.

The public key goes straight into the daemons' key cache, so they never contact the issuer.
"""

import base64
import json
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

ISSUER = sys.argv[1]
NOW = int(time.time())
END = NOW + 30 * 86400


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def openssl(arguments: str, data: bytes = b"") -> bytes:
    return subprocess.check_output(["openssl", *arguments.split(), "issuer.key"], input=data)


def cache_public_key() -> None:
    modulus = bytes.fromhex(openssl("rsa -noout -modulus -in").decode().split("=")[1].strip())
    key = dict(kty="RSA", alg="RS256", kid="test", e="AQAB", n=encode(modulus))
    entry = json.dumps(dict(jwks=dict(keys=[key]), next_update=END, expires=END))
    Path("scitokens").mkdir()
    with sqlite3.connect("scitokens/scitokens_cpp.sqllite") as cache:
        cache.execute(
            "CREATE TABLE keycache (issuer text UNIQUE PRIMARY KEY NOT NULL, keys text NOT NULL)"
        )
        cache.execute("INSERT INTO keycache VALUES (?, ?)", (ISSUER, entry))


def write_token(name: str, **changes: object) -> None:
    claims = dict(ver="scitoken:2.0", iss=ISSUER, sub="coduser", aud="pool.test", jti=name,
                  scope="condor:/READ condor:/WRITE", iat=NOW - 120, nbf=NOW - 120, exp=END)
    parts = (dict(alg="RS256", kid="test"), {**claims, **changes})
    text = ".".join(encode(json.dumps(part).encode()) for part in parts)
    signature = encode(openssl("dgst -sha256 -sign", text.encode()))
    Path(f"{name}.scitoken").write_text(f"{text}.{signature}\n")


cache_public_key()
write_token("coduser")
write_token("expired", exp=NOW - 60)
write_token("other-audience", aud="other.test")
write_token("read-only", scope="condor:/READ")
