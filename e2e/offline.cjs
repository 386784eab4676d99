// Preloaded into a process and its children, it notes every connection and every look-up of a name beyond loopback.
const { appendFileSync } = require('node:fs');
const dns = require('node:dns');
const { Socket } = require('node:net');

function note(what) {
  appendFileSync(process.env.ROWLOOM_TEST_NETWORK_LOG, `${what}\n`);
}

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  note(`connect ${JSON.stringify(args)}`);
  return connect.apply(this, args);
};

const { lookup } = dns;
dns.lookup = (name, ...rest) => {
  if (name !== '127.0.0.1') note(`look-up ${name}`);
  return lookup(name, ...rest);
};

note('started');
