import './checks.mjs';
