import sys

from genesieve.cli import main

sys.exit(main())
