"""`witness.py FILE PROGRAM ...` runs a program and writes down how it ended, even if the run is killed meanwhile.

FILE gets the exit code, negative for a signal, or else the reason why the program could not start.
"""

import os
import signal
import sys

if __name__ == "__main__":
    path, *command = sys.argv[1:]
    try:
        pid = os.posix_spawnp(command[0], command, os.environ, setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
        ending = str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    except OSError as error:
        ending = str(error.strerror)
    record = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_SYNC, 0o600)
    os.write(record, ending.encode())
