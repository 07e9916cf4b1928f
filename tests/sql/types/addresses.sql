CREATE TABLE host (address inet PRIMARY KEY, net cidr, card macaddr, wide macaddr8);

INSERT INTO host VALUES ('172.20.9.77/20', '172.20', '0a:1b:2c:3d:4e:5f', '0a1b2c3d4e5f'), ('172.20.9.77', '172.20.9.64/26', '0a1b.2c3d.4e60', '0a-1b-2c-3d-4e-5f-60-71'), ('8.8.4.4/6', '8/6', '0A1B2C-3D4E61', 'ffff.0000.ffff.0001'), ('fd00:12::9/48', 'fd00:12::/48', '1:2:3:4:5:6', NULL), ('::ffff:9.8.7.6', '::ffff:9.8.7.0/120', NULL, NULL), ('0.0.0.0/0', '::/0', NULL, NULL);

SELECT * FROM host ORDER BY address;

SELECT net FROM host ORDER BY net DESC;

SELECT host(address), address::text, family(address), masklen(address), network(address), broadcast(address), netmask(address), hostmask(address), abbrev(address), abbrev(net), address::cidr, net::varchar, ~address FROM host ORDER BY address;

SELECT a.address, b.net, a.address << b.net, a.address <<= b.net, a.address >> b.net, a.address >>= b.net, a.address && b.net, a.address < b.net, inet_same_family(a.address, b.net) FROM host a, host b ORDER BY 1, 2;

SELECT set_masklen(address, 12), set_masklen(net, 12), set_masklen(address, -1) FROM host ORDER BY address;

SELECT set_masklen('1.2.3.4'::inet, 33);

SELECT inet '1.2.3.250' + 10, 5 + inet '::fffe', inet '1.2.3.0/24' - 1, inet '1.2.4.0' - inet '1.2.3.0', inet '9.9.9.9/8' & inet '255.0.255.0/16', inet '9.9.9.9' | inet '0.0.0.255', inet_merge('10.1.2.3/24', '10.1.9.3/24');

SELECT inet '255.255.255.255' + 1;

SELECT inet '::' - 1;

SELECT inet '1::' - inet '::';

SELECT inet '::1' & inet '1.1.1.1';

SELECT t, pg_input_is_valid(t, 'inet'), pg_input_is_valid(t, 'cidr') FROM unnest(ARRAY['', '1', '1.2/16', '1.2/24', '1.2.3.256', '1.2.3.4/33', '1.2.3.4/', '1.2.3.4.5', ' 1.2.3.4', '0x0a01', '::1/129', '::1/08', '1::2::3', '1.2.3.4/24', '010.1.1.1']) t;

SELECT cidr '10', cidr '130.5', cidr '200.1', cidr '224', cidr '250', cidr '0x0a01', abbrev(cidr '2001:db8:0:0:5::/80'), abbrev(cidr '2001::/16');

SELECT min(address), max(net), count(DISTINCT net), array_agg(net ORDER BY net), to_jsonb(min(address)) FROM host;

INSERT INTO host VALUES ('172.20.9.77/32');

SELECT inet_send(address), cidr_send(net), macaddr_send(card), macaddr8_send(wide) FROM host ORDER BY address;

SELECT trunc(card), ~card, card & 'ff:00:ff:00:ff:00', card | '01:00:00:00:00:00', card::macaddr8, trunc(wide), macaddr8_set7bit(wide), card = wide FROM host ORDER BY card, address;

SELECT macaddr8 '0a:1b:2c:ff:fe:3d:4e:5f'::macaddr;

SELECT macaddr8 '0a:1b:2c:00:fe:3d:4e:5f'::macaddr;

SELECT t, pg_input_is_valid(t, 'macaddr'), pg_input_is_valid(t, 'macaddr8') FROM unnest(ARRAY['', '0a:1b:2c:3d:4e', '0a:1b-2c:3d:4e:5f', '0a1b:2c3d:4e5f', '0a.1b.2c.3d.4e.5f', '0a1b2c3d4e5f60', 'zz:1b:2c:3d:4e:5f', ' 0a1b2c3d4e5f ']) t;

SELECT count(*), count(DISTINCT a), max(a), count(*) FILTER (WHERE a << '10.0.1.0/24') FROM (SELECT inet '10.0.0.0' + i % 700 AS a FROM generate_series(1, 20000) i) s;

SELECT typname, typlen, typbyval, typtype, typcategory, typispreferred, typarray, typinput::text, typalign, typstorage FROM pg_type WHERE typname IN ('inet', 'cidr', 'macaddr', 'macaddr8', 'money', 'point', 'tsrange', 'int4multirange') ORDER BY 1;
