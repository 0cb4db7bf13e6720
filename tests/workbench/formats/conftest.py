from tests.support.files import folder as folder
