import sys

from genesieve.cli.commands import main

sys.exit(main())
