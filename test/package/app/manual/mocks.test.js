require('../jest/checks');
