from tests.support.storage import bucket as bucket
from tests.support.storage import s3_server as s3_server
from tests.support.stores import azure_server as azure_server
from tests.support.stores import container as container
from tests.support.stores import place as place
from tests.support.stores import sftp_folder as sftp_folder
from tests.support.stores import sftp_server as sftp_server
