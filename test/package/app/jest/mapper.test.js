require('./checks');
