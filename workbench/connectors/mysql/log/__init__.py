"""This package captures changes from the binary log of MySQL and MariaDB."""
