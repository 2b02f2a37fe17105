<script setup>
import { ref } from 'vue';
import { FRUITS, ORDERS, TREE } from '../../samples.js';

const [page, isTagged, chosen] = [ref(1), ref(true), ref([])];
const crates = FRUITS.slice(0, 2).map((label) => ({ key: label, label }));
</script>

<template>
  <div class="row">
    <el-breadcrumb>
      <el-breadcrumb-item><a href="#shop">Shop</a></el-breadcrumb-item>
      <el-breadcrumb-item>Orders</el-breadcrumb-item>
    </el-breadcrumb>
    <el-tag v-if="isTagged" closable @close="isTagged = false">Open</el-tag>
    <el-badge :value="12"><el-avatar>O</el-avatar></el-badge>
    <el-progress :percentage="40" style="width: 170px" />
    <el-tree :data="TREE" :props="{ label: 'title' }" node-key="id" show-checkbox />
  </div>
  <el-table :data="ORDERS.slice(page * 3 - 3, page * 3)" size="small">
    <el-table-column type="selection" />
    <el-table-column type="expand">
      <template #default="{ row }">{{ row.crates }} crates</template>
    </el-table-column>
    <el-table-column prop="id" label="Order" sortable />
    <el-table-column prop="fruit" label="Fruit" sortable />
  </el-table>
  <el-pagination v-model:current-page="page" :page-size="3" :total="ORDERS.length" layout="prev, pager, next" />
  <el-transfer v-model="chosen" :data="crates" />
</template>
