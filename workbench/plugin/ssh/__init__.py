"""This package holds SSH logins with verified host keys, for tunnels to databases and for SFTP."""
